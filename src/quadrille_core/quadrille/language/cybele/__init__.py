"""Cybele, the motion description language of Zhou and Choi, for quadrupeds."""
