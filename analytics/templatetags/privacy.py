from django import template

from knowledge.text.privacy import mask

register = template.Library()
register.filter("masked", lambda text: mask(text or ""))
