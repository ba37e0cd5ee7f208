import type { OrderTerm } from "../engine/index.js";
import { sceneOf } from "./scene.js";

const orders = `order_id,status,amount,updated_at,msg_id,consumer
o-1001,new,100.00,2024-03-01 10:00:00,m01,billing
o-1002,paid,250.00,2024-03-01 10:01:00,m02,billing
o-1002,paid,250.00,2024-03-01 10:01:00,m02,billing
o-1001,paid,100.00,2024-03-01 10:04:10,m03,billing
o-1003,paid,75.00,2024-03-01 10:12:00,m04,shipping
o-1004,new,,2024-03-01 10:26:00,m05,shipping
o-1005,paid,42.00,2024-03-01 10:06:00,m06,billing
o-1003,void,75.00,2024-03-01 10:12:00,m07,shipping
o-1001,refunded,95.00,2024-03-01 10:31:00,m08,billing
o-1006,new,18.50,2024-03-01 10:38:00,m09,shipping
`;

const keys = ["order_id"];
const orderBy: OrderTerm[] = [{ column: "updated_at", direction: "desc" }];

export const example = sceneOf({
  data: { name: "orders.csv", text: orders },
  processed: { name: "processed.csv", text: "order_id\no-0999\no-1002\n" },
  recipes: [
    { strategy: "dropDuplicates", keys, orderBy },
    { strategy: "window", function: "row_number", keys, orderBy },
    { strategy: "antiJoin", keys },
    {
      strategy: "dropDuplicatesWithinWatermark",
      keys,
      stream: { batches: { rows: 3 }, eventTime: "updated_at", delay: "10 minutes", idleBatches: true },
    },
  ],
  audit: { by: ["consumer"], identities: [["msg_id"], keys] },
  selectedRow: 0,
});
