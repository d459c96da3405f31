"""What users say, turned into tasks."""
