"""What is worked out from events' places and ledgers, often of many journals together."""
