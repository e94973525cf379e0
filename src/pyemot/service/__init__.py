"""What the server and the MCP tools share: requests, the work that they ask for, and the queues that it waits in."""
