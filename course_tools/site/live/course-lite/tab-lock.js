// One task at a time, across all the site's tabs. `navigator.locks` is missing on plain http, but
// a transaction that may write also shuts out the others, for as long as it has a request waiting.
const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("course-lite lock");
  request.onupgradeneeded = () => request.result.createObjectStore("lock");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

export async function exclusively(task) {
  const store = (await database).transaction("lock", "readwrite").objectStore("lock");
  let held = true;
  await new Promise((acquired) => {
    const hold = () => {
      store.count().onsuccess = () => {
        acquired();
        if (held) hold();
      };
    };
    hold();
  });
  try {
    return await task();
  } finally {
    held = false;
  }
}
