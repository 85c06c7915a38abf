"""Lets Django read a body that was sent without a length, which it would take for an empty one."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

BLOCK_BYTES = 64 * 1024


def with_content_length(application: WSGIApplication) -> WSGIApplication:
    """Wrap an application so that a chunked body is read in advance and given its length."""

    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("CONTENT_LENGTH") or not _is_chunked(environ):
            return application(environ, start_response)
        with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            # Reading stops just past the largest limit, and the usual checks then refuse the request.
            while body.tell() <= settings.MAX_UPLOAD_BYTES:
                block = environ["wsgi.input"].read(BLOCK_BYTES)
                if not block:
                    break
                body.write(block)
            environ["CONTENT_LENGTH"] = str(body.tell())
            environ["wsgi.input"] = body
            body.seek(0)
            return application(environ, start_response)

    return wrapped


def _is_chunked(environ: WSGIEnvironment) -> bool:
    return "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
