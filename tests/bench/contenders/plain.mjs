// Each strategy in plain JavaScript, over a table that is an object of columns.

export const bytesOf = async (data) => (data instanceof Blob ? new Uint8Array(await data.arrayBuffer()) : data);
export const textOf = async (data) => new TextDecoder().decode(await bytesOf(data));

function rowsWhere(length, test) {
  const rows = [];
  for (let row = 0; row < length; row++) if (test(row)) rows.push(row);
  return rows;
}

function latestByKey({ event_id: ids, event_time: times }) {
  const best = new Map();
  for (let row = 0; row < ids.length; row++) {
    const known = best.get(ids[row]);
    if (known === undefined || times[row] > times[known]) best.set(ids[row], row);
  }
  return best;
}

export const queries = {
  first({ event_id: ids }) {
    const seen = new Set();
    return rowsWhere(ids.length, (row) => seen.size < seen.add(ids[row]).size);
  },
  latest: (table) => [...latestByKey(table).values()],
  rank(table) {
    const [best, { event_id: ids, event_time: times }] = [latestByKey(table), table];
    return rowsWhere(ids.length, (row) => times[row] === times[best.get(ids[row])]);
  },
  antiJoin({ event_id: ids }, processed) {
    const done = new Set(processed.event_id);
    return rowsWhere(ids.length, (row) => !done.has(ids[row]));
  },
  audit({ event_id: ids, consumer }) {
    const groups = new Map();
    for (let row = 0; row < ids.length; row++) {
      if (!consumer[row]) continue;
      let group = groups.get(consumer[row]);
      if (!group) groups.set(consumer[row], (group = { deliveries: 0, ids: new Set() }));
      group.deliveries++;
      group.ids.add(ids[row]);
    }
    return [...groups.keys()].sort().flatMap((name) => [groups.get(name).deliveries, groups.get(name).ids.size]);
  },
};
