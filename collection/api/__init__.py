"""The operations of the API that fetch. The others are in processing."""
