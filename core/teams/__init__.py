"""Teams of agents with tools: routing, the teams that read, review and build."""
