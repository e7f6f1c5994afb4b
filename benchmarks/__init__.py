"""Speed and memory, each as a ratio taken in one run. `python -m benchmarks` prints them beside their targets."""
