"""What a run leaves for people and for ROS tools: run.mcap, report.html and video."""
