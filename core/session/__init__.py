"""What every front end does with runs: start, resume, step in, follow the chain and ask what if."""
