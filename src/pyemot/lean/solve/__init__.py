"""What works on a task: memory, search and the agents."""
