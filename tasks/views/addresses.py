from django.conf import settings
from django.http import HttpRequest


def public_origin(request: HttpRequest) -> str:
    """What a link for other people starts with."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
