"""What manifests, task runners, CI and the file tree show."""
