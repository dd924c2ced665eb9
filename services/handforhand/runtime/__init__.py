"""What the services share: journal, alarms, serving, settings and logs."""
