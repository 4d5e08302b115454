// oidc-provider as an MCP server's authorization server: open registration, PKCE, resource indicators, tokens that
// last a second, and rotation with reuse detection. Usage: node provider.mjs NODE_MODULES RESOURCE
// It prints its issuer, and ends with its input.
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';

const [modules, resource] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(`${modules}/oidc-provider/lib/index.js`));

const server = createServer();
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clockTolerance: 0,
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: () => ({ scope: 'read', audience: resource, accessTokenTTL: 1 }),
    },
  },
});

const counts = { approvals: 0, rotations: 0, refusals: 0, revoked: 0 };
provider.on('refresh_token.consumed', () => counts.rotations++);
provider.on('grant.error', () => counts.refusals++);
provider.on('grant.revoked', () => counts.revoked++);

async function approve(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'me', clientId: params.client_id });
  grant.addOIDCScope('offline_access');
  grant.addResourceScope(resource, 'read');
  counts.approvals++;
  await provider.interactionFinished(request, response, { login: { accountId: 'me' }, consent: { grantId: await grant.save() } });
}

const rest = provider.callback();
server.on('request', async (request, response) => {
  if (request.url === '/counts') {
    response.end(JSON.stringify(counts));
  } else if (request.url === '/check') {
    const token = await provider.AccessToken.find((request.headers.authorization ?? '').replace('Bearer ', ''));
    response.writeHead(token?.aud === resource ? 200 : 401).end();
  } else if (!request.url.startsWith('/interaction/')) {
    rest(request, response);
  } else if (request.method === 'POST') {
    await approve(request, response);
  } else {
    response.writeHead(200, { 'Content-Type': 'text/html' });
    response.end('<title>Allow MCP Tray?</title><form method="post"><button style="width: 100%; height: 90vh">Allow</button></form>');
  }
});

console.log(`issuer ${issuer}`);
process.stdin.on('end', () => process.exit()).resume();
