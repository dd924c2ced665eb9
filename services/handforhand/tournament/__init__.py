"""The tournament service, and the Celery worker that fires its timed alarms."""
