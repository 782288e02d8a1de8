import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import type { z } from 'zod';
import { version } from '../../../package.json';
import { fullPath, type Endpoint } from './contract/endpoint.ts';
import { errorSchema } from './contract/fields.ts';
import type { Route } from './route.ts';

const json = (schema: z.ZodType) => ({ 'application/json': { schema } });

export function describeApi(routes: Route[]): object {
  const described = new OpenAPIHono();
  described.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  for (const { endpoint } of routes) described.openAPIRegistry.registerPath(operation(endpoint));
  return described.getOpenAPI31Document({ openapi: '3.1.0', info: { title: 'Capstan', version } });
}

function operation(endpoint: Endpoint): RouteConfig {
  const { method, path, summary, roles, params, query, body, response } = endpoint;
  return {
    method,
    path: fullPath(endpoint),
    summary,
    tags: path.split('/').slice(1, 2),
    description: roles === 'public' ? 'Needs no sign-in.' : `Roles: ${[...new Set(['admin', ...roles])].join(', ')}.`,
    security: roles === 'public' ? [] : [{ token: [] }],
    request: { params, query, body: body && { required: true, content: json(body) } },
    responses: {
      200: {
        description: 'Done',
        content: 'mediaType' in response ? { [response.mediaType]: { schema: { type: 'string' } } } : json(response),
      },
      default: { description: 'Refused', content: json(errorSchema) },
    },
  };
}
