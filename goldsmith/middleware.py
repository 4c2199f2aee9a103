"""What every request passes first, and every reply last."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from tasks.hosts import is_loopback

Handler = Callable[[HttpRequest], HttpResponse]

_SOURCES = "default-src 'self'; object-src 'none'; base-uri 'none'"
POLICY = f"{_SOURCES}; form-action 'self'; frame-ancestors 'none'"
# A marketplace frames a visit and takes its finishing form. `form-action` would bind the marketplace's own redirects
# too, which we do not know, and a blocked form would cost the worker their pay.
FRAMED_POLICY = _SOURCES


def head_without_body(get_response: Handler) -> Handler:
    """Django leaves this to the server. Waitress would send the body, which a client takes for its next reply."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "HEAD":
            setattr(response, "streaming_content" if response.streaming else "content", [])
        return response

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        framed = getattr(response, "xframe_options_exempt", False)
        response["Content-Security-Policy"] = FRAMED_POLICY if framed else POLICY
        return response

    return middleware


def behind_proxy(get_response: Handler) -> Handler:
    """Take the visitor's address from a proxy or tunnel, and keep its cookies to HTTPS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forwarded = request.META.get("HTTP_X_FORWARDED_FOR")
        if forwarded and (settings.SECURE_PROXY_SSL_HEADER or is_loopback(request.META["REMOTE_ADDR"])):
            # Our proxy wrote the last entry. The visitor may have made up the others.
            request.META["REMOTE_ADDR"] = forwarded.rpartition(",")[2].strip()
        response = get_response(request)
        if response.cookies and f"https://{request.META.get('HTTP_HOST')}" == settings.PUBLIC_URL:
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def refuse_nul(get_response: Handler) -> Handler:
    """PostgreSQL can neither store nor look up this character."""

    def middleware(request: HttpRequest) -> HttpResponse:
        query = request.META.get("QUERY_STRING", "")
        if "\0" not in request.path and "\0" not in query and "%00" not in query:
            return get_response(request)
        message = _("The address holds a NUL character.")
        if request.path.startswith("/api/"):
            return JsonResponse({"error": message}, status=400)
        return render(request, "400.html", {"message": message}, status=400)

    return middleware
