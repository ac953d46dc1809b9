"""What only the referee runs: the host of the rules, and the checks for mistakes in them."""
