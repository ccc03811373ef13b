from django.urls import path

from smokeweb.alerts import views

urlpatterns = [
    path("sites/<int:site_id>/alert-rules/new/", views.new_rule, name="alert-rule-new"),
    path("alert-rules/<int:rule_id>/edit/", views.edit_rule, name="alert-rule-edit"),
]
