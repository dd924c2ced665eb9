"""The tournament service and its Celery worker."""
