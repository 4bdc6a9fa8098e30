"""One module for each command. These parse arguments and print results, and hold no other logic."""
