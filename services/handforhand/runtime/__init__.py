"""What the services share: the store, journals, alarms, serving, finding each other, and logs."""
