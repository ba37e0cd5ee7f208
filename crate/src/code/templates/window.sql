«caution»
SELECT «columns» FROM (
  SELECT *, «function»() OVER (
    PARTITION BY «keys»
    ORDER BY «order»
  ) AS «rank»
  FROM «from»
)
WHERE «rank» = 1
