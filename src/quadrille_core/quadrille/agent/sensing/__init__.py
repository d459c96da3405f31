"""The component that aims the depth sensor and acts on what it shows."""
