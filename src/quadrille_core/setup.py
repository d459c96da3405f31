from setuptools import find_packages, setup

setup(
    name="quadrille_core",
    version="0.1.0",
    description="Quadrille's agents, simulated stage and command line",
    license="Apache-2.0",
    packages=find_packages(include=["quadrille", "quadrille.*"]),
    package_data={"": ["py.typed", "*.lark", "*.html", "*.css", "*.js"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/quadrille_core"]),
        ("share/quadrille_core", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": ["quadrille = quadrille.cli.main:main"],
        "quadrille.plugins": ["built-in = quadrille.built_in:PLUGINS"],
        "quadrille.transports": ["local = quadrille.stage.local:LocalTransport"],
    },
)
