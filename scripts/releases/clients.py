"""The two ways into a running ShopKB: a person's browser, and a program's key."""

from typing import Any

import httpx

TIMEOUT = 60


def checked(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        raise RuntimeError(f"{response.request.url} gave {response.status_code}: {response.text[:500]}")
    return response


class Browser:
    """It keeps cookies, follows redirects, and raises on an error page."""

    def __init__(self, address: str) -> None:
        self.client = httpx.Client(
            base_url=address,
            follow_redirects=True,
            trust_env=False,
            timeout=TIMEOUT,
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def get(self, path: str) -> httpx.Response:
        return checked(self.client.get(path))

    def post(self, path: str, fields: dict[str, Any], files: Any = None) -> httpx.Response:
        if "csrftoken" not in self.client.cookies:
            self.get("/admin/login/")
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"]}
        return checked(self.client.post(path, data=fields, files=files, headers=headers))

    def log_in(self, login: dict[str, str]) -> "Browser":
        page = self.post("/admin/login/", login)
        if page.url.path == "/admin/login/":
            raise RuntimeError(f"{login['username']} cannot log in.")
        return self


class Api:
    """Paths are under /api/v1/, and an error raises."""

    def __init__(self, address: str, key: str) -> None:
        self.address = address
        self.headers = {"Authorization": f"Bearer {key}"}

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        url = httpx.URL(f"{self.address}/api/v1/").join(path)
        return httpx.request(method, url, headers=self.headers, trust_env=False, timeout=TIMEOUT, **options)

    def get(self, path: str, **parameters: object) -> Any:
        return checked(self.send("GET", path, params=parameters)).json()

    def post(self, path: str, **body: object) -> Any:
        return checked(self.send("POST", path, json=body)).json()

    def patch(self, path: str, **body: object) -> Any:
        return checked(self.send("PATCH", path, json=body)).json()

    def article(self, key: str) -> dict[str, Any]:
        [article] = self.get("articles", key=key)["results"]
        return article
