«usage»
«no_test»
{{ config(
    materialized="table",
    pre_hook=[
        «hooks»
    ],
) }}

«query»
