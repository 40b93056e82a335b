"""What any program needs of the machine: processes, files, errors and progress."""
