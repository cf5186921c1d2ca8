// Offline use and updates, for the hosted page.

import { button } from "./dom.js";
import { tell } from "./messages.js";

export async function keepForOffline() {
  const registration = await navigator.serviceWorker.register("offline.js");
  // An update waits for the user, since a reload would close an open scan or batch.
  const offer = () => {
    const { waiting } = registration;
    if (!waiting || !navigator.serviceWorker.controller) return;
    const update = () => {
      navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
      waiting.postMessage("update");
    };
    tell(
      "A new version is ready. Your shape, settings and classes are kept; an open scan or batch is not.",
      button("Update", update),
    );
  };
  offer();
  registration.addEventListener("updatefound", () => registration.installing?.addEventListener("statechange", offer));
}
