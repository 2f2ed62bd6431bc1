"""What any package may need: paths, extras, progress bars and the machine's resources."""
