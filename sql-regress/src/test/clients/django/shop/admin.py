from django.contrib import admin
from django.urls import path

from .models import Customer

admin.site.register(
    Customer, list_display=["name", "country"], list_filter=["country"], search_fields=["name"], date_hierarchy="joined"
)
urlpatterns = [path("admin/", admin.site.urls)]
