"""The `masked` filter, which hides personal details in a customer's words."""

from django import template

from knowledge.text.privacy import mask

register = template.Library()
register.filter("masked", lambda text: mask(text or ""))
