import { KeyRound, LayoutTemplate, ListOrdered, LogOut, PackageSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { useAdmin } from "./api/queries.ts";
import { hasStash } from "./editor/stash.ts";
import { signOut, useIsSignedIn } from "./session/session.ts";
import { SignIn } from "./session/sign-in.tsx";
import { CrashGuard } from "./ui/crash-guard.tsx";
import { Spinner } from "./ui/loaded.tsx";
import { Brand } from "./ui/page.tsx";
import { Toasts } from "./ui/toasts.tsx";

const SECTIONS = [
  {
    path: "/templates",
    label: "Templates",
    Icon: LayoutTemplate,
    Screens: lazy(() => import("./templates/screens.tsx")),
  },
  { path: "/catalogs", label: "Catalogs", Icon: PackageSearch, Screens: lazy(() => import("./catalogs/screens.tsx")) },
  { path: "/rankers", label: "Rankers", Icon: ListOrdered, Screens: lazy(() => import("./rankers/screens.tsx")) },
  { path: "/keys", label: "Keys", Icon: KeyRound, Screens: lazy(() => import("./keys/screens.tsx")) },
];

const Ballot = lazy(() => import("./taste/ballot.tsx"));

/** Unsaved edits go with the tab and with the session, whichever screen is open by then. */
function useLeave(): () => void {
  useEffect(() => {
    const ask = (event: Event): unknown => hasStash() && event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, []);
  return () => {
    if (!hasStash() || confirm("A template has unsaved changes. Sign out and lose them?")) signOut();
  };
}

function Sidebar(): ReactNode {
  const leave = useLeave();
  const [location] = useLocation();
  const { data: me } = useAdmin<{ name: string }>("me");
  return (
    <header className="sidebar">
      <Brand />
      <nav aria-label="Sections">
        {SECTIONS.map(({ path, label, Icon }) => (
          <Link key={path} href={path} aria-current={location.startsWith(path) ? "page" : undefined}>
            <Icon /> {label}
          </Link>
        ))}
      </nav>
      <div className="account">
        <span className="muted">{me?.name}</span>
        <button type="button" className="quiet" onClick={leave}>
          <LogOut /> Sign out
        </button>
      </div>
    </header>
  );
}

function Console(): ReactNode {
  if (!useIsSignedIn()) return <SignIn />;
  return (
    <div className="shell">
      <button type="button" className="skip" onClick={() => document.querySelector("h1")?.focus()}>
        Skip to the content
      </button>
      <Sidebar />
      <main>
        <Suspense fallback={<Spinner />}>
          <Switch>
            {SECTIONS.map(({ path, Screens }) => (
              <Route key={path} path={`${path}/*?`} component={Screens} />
            ))}
            <Redirect to="/templates" replace />
          </Switch>
        </Suspense>
      </main>
    </div>
  );
}

export function App(): ReactNode {
  return (
    <CrashGuard>
      <Switch>
        <Route path="/vote/:token">
          {({ token }) => (
            <Suspense fallback={<Spinner />}>
              <Ballot token={token} />
            </Suspense>
          )}
        </Route>
        <Route component={Console} />
      </Switch>
      <Toasts />
    </CrashGuard>
  );
}
