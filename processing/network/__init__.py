"""What every outgoing request shares: the address guard, a deadline, and whom to trust."""
