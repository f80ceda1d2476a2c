// Marketers sign in to the console through Cognito, by invitation only and with a second factor.
import { Duration, Fn, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import * as cognito from "aws-cdk-lib/aws-cognito";
import type { Construct } from "constructs";

export interface SignIn {
  readonly userPool: cognito.UserPool;
  /** What the admin function needs to check tokens and to direct the console. */
  readonly environment: Record<string, string>;
}

function createUserPool(scope: Construct, consoleUrl: string): cognito.UserPool {
  const userPool = new cognito.UserPool(scope, "Users", {
    selfSignUpEnabled: false,
    // The least plan that has managed login. Its first 10,000 users a month are free.
    featurePlan: cognito.FeaturePlan.ESSENTIALS,
    // The email address serves as the user name. As an alias it would be missing from access tokens, and so from history.
    signInAliases: { username: true },
    signInCaseSensitive: false,
    standardAttributes: { email: { required: true } },
    accountRecovery: cognito.AccountRecovery.EMAIL_ONLY,
    mfa: cognito.Mfa.REQUIRED,
    mfaSecondFactor: { otp: true, sms: false },
    passwordPolicy: { minLength: 12, requireUppercase: true, requireDigits: true, requireSymbols: true },
    userInvitation: {
      emailSubject: "Your invitation to Slotwise",
      emailBody: `Sign in at ${consoleUrl} as {username} with the temporary password {####}`,
    },
    removalPolicy: RemovalPolicy.RETAIN,
  });
  Validations.of(userPool).acknowledge({
    id: "AwsSolutions-COG8",
    reason: "Threat protection needs the paid Plus plan. Sign-up is closed and every sign-in needs a second factor.",
  });
  return userPool;
}

export function createSignIn(scope: Construct, consoleUrl: string, emails: readonly string[] = []): SignIn {
  const userPool = createUserPool(scope, consoleUrl);
  const { userPoolId } = userPool;
  const admin = new cognito.ResourceServerScope({ scopeName: "admin", scopeDescription: "Use the admin API" });
  const server = userPool.addResourceServer("Api", { identifier: "slotwise", scopes: [admin] });
  const { userPoolClientId: clientId } = userPool.addClient("Console", {
    authFlows: { userSrp: true },
    oAuth: {
      flows: { authorizationCodeGrant: true },
      scopes: [cognito.OAuthScope.OPENID, cognito.OAuthScope.resourceServer(server, admin)],
      callbackUrls: [consoleUrl],
      logoutUrls: [consoleUrl],
    },
    preventUserExistenceErrors: true,
    // The API checks a token without asking Cognito, so a removed account works until its token ends.
    accessTokenValidity: Duration.minutes(15),
    refreshTokenValidity: Duration.days(30),
  });
  // The prefix must be unique among all of Cognito's customers in the region.
  const stackUuid = Fn.select(2, Fn.split("/", Stack.of(scope).stackId));
  const domain = userPool.addDomain("Domain", {
    cognitoDomain: { domainPrefix: `slotwise-${scope.node.addr.slice(-6)}-${stackUuid}` },
    managedLoginVersion: cognito.ManagedLoginVersion.NEWER_MANAGED_LOGIN,
  });
  new cognito.CfnManagedLoginBranding(scope, "SignInPage", { userPoolId, clientId, useCognitoProvidedValues: true });

  for (const email of new Set(emails.map((each) => each.toLowerCase()))) {
    new cognito.CfnUserPoolUser(scope, `Marketer ${email}`, {
      userPoolId,
      username: email,
      desiredDeliveryMediums: ["EMAIL"],
      userAttributes: [
        { name: "email", value: email },
        { name: "email_verified", value: "true" },
      ],
    });
  }
  return {
    userPool,
    environment: { SLOTWISE_USER_POOL: userPoolId, SLOTWISE_CLIENT: clientId, SLOTWISE_SIGN_IN_URL: domain.baseUrl() },
  };
}
