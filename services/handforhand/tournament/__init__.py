"""The tournament service, and the Celery worker that fires its timed alarms.

Not public: any release may change this package.
"""
