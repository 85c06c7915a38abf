from django import template

from knowledge.text.masking import mask

register = template.Library()
register.filter("masked", lambda text: mask(text or ""))
