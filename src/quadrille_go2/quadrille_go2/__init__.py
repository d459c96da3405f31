"""The Unitree Go2, over the vendor's own DDS topics. It has not run on a real one."""
