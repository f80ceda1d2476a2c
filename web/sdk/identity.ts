// The visitor's id in a browser. It lives in a first-party cookie, so that the site's server can read it or set it.

export const VISITOR_COOKIE = "slotwise_id";

const A_YEAR_IN_SECONDS = 31_536_000;

export interface Identity {
  /** The id, which is made and stored on first use. */
  get(): string;
  clear(): void;
}

/** `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Where cookies are refused, the id lasts as long as the page. */
export function createIdentity(domain: string | undefined): Identity {
  let id: string | undefined;

  function store(value: string, seconds: number): void {
    // What a browser makes of an empty domain is undefined (RFC 6265, 5.2.3).
    const scope = domain ? `;domain=${domain}` : "";
    try {
      // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API is asynchronous and needs HTTPS.
      document.cookie = `${VISITOR_COOKIE}=${value};path=/;max-age=${seconds};samesite=lax${scope}`;
    } catch {}
  }

  function stored(): string | undefined {
    try {
      return document.cookie.match(`(?:^|; )${VISITOR_COOKIE}=([^;]+)`)?.[1];
    } catch {
      return undefined;
    }
  }

  return {
    get() {
      const found = stored();
      id = found ?? id ?? randomId();
      // Safari keeps a server's cookie for longer than a script's, so one that exists is left as it is.
      if (!found) store(id, A_YEAR_IN_SECONDS);
      return id;
    },
    clear() {
      id = undefined;
      store("", 0);
    },
  };
}
