"""Running a team: route, next and audit."""
