"""Running a team: routing a request, picking the next task, auditing a setup or a run. Nothing here starts an agent."""
