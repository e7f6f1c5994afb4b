"""A model on this machine: llama.cpp inside the process."""
