"""A manager at the Crowd tab. Jobs do not run by themselves, so a test calls `tend` where the server would."""

import re
from html import unescape

from django.test import Client


def words(response):
    """What a page says."""
    assert response.status_code == 200
    return " ".join(unescape(re.sub("<[^>]*>", " ", response.text)).split())


class Desk:
    def __init__(self, study):
        self.study, self.manager, self.client = study, study.members.first(), Client()
        self.client.force_login(self.manager.person)

    def url(self, path):
        return f"/studies/{self.study.name}/crowd/{path}"

    def get(self, path=""):
        return self.client.get(self.url(path), follow=True)

    def read(self, path=""):
        return words(self.get(path))

    def press(self, path, **data):
        return words(self.client.post(self.url(path), data, follow=True))

    def order_form(self, path):
        """Open a page that asks for the total. Returns a function that sends its form, as often as is wanted."""
        page = self.get(path)
        token = re.search(r'name="token" value="([^"]+)"', page.text)[1]
        address = page.wsgi_request.get_full_path()
        return lambda **data: words(self.client.post(address, {"token": token} | data, follow=True))
