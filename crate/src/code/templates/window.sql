«caution»
SELECT * EXCEPT («rank») FROM (
  SELECT *, «function»() OVER (
    PARTITION BY «keys»
    ORDER BY «order»
  ) AS «rank»
  FROM «from»
)
WHERE «rank» = 1
