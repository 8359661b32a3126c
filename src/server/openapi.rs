//! A route with the types that it takes and gives, and the OpenAPI description that is built from those.

use std::sync::Arc;

use axum::{
    handler::Handler,
    routing::{MethodFilter, MethodRouter, on},
};
use schemars::{
    JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform,
};
use serde_json::{Map, Value, json};

use super::{access, body, error::Refusal, limits, state::Daemon};

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;
/// A media type, with its schema if it has one.
type Media = (&'static str, Option<SchemaOf>);

fn json_of<T: JsonSchema>() -> Media {
    (
        "application/json",
        Some(SchemaGenerator::subschema_for::<T>),
    )
}

fn content(media: &[Media], schemas: &mut SchemaGenerator) -> Map<String, Value> {
    let describe = |&(media_type, schema): &Media| {
        let described = schema.map_or(json!({}), |schema| json!({"schema": schema(schemas)}));
        (media_type.to_owned(), described)
    };
    media.iter().map(describe).collect()
}

/// One method of one path.
#[derive(Default)]
pub(super) struct Route {
    method: &'static str,
    pub path: &'static str,
    pub handler: MethodRouter<Arc<Daemon>>,
    summary: &'static str,
    body: Option<Media>,
    query: Vec<(&'static str, SchemaOf)>,
    status: u16,
    answers: Vec<Media>,
    /// When it answers with status 204.
    nothing: Option<&'static str>,
}

impl Route {
    pub(super) fn new<T: 'static>(
        method: &'static str,
        path: &'static str,
        handler: impl Handler<T, Arc<Daemon>>,
    ) -> Self {
        let filter = match method {
            "post" => MethodFilter::POST,
            "delete" => MethodFilter::DELETE,
            _ => MethodFilter::GET,
        };
        Self {
            method,
            path,
            handler: on(filter, handler),
            status: 200,
            ..Self::default()
        }
    }

    pub(super) fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub(super) fn takes<Body: JsonSchema>(mut self) -> Self {
        self.body = Some(json_of::<Body>());
        self.handler = body::limited(self.handler, limits::BODY_BYTES);
        self
    }

    pub(super) fn takes_a_file(mut self) -> Self {
        self.body = Some(("application/octet-stream", None));
        self.handler = body::limited(self.handler, limits::UPLOAD_BYTES);
        self
    }

    pub(super) fn parameter<Value: JsonSchema>(mut self, name: &'static str) -> Self {
        self.query
            .push((name, SchemaGenerator::subschema_for::<Value>));
        self
    }

    pub(super) fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(super) fn gives<Answer: JsonSchema>(mut self) -> Self {
        self.answers.push(json_of::<Answer>());
        self
    }

    pub(super) fn gives_media(mut self, media_types: &[&'static str]) -> Self {
        self.answers
            .extend(media_types.iter().map(|&media_type| (media_type, None)));
        self
    }

    pub(super) fn or_nothing(self, when: &'static str) -> Self {
        Self {
            nothing: Some(when),
            ..self
        }
    }

    fn describe(&self, schemas: &mut SchemaGenerator) -> Value {
        let answers = content(&self.answers, schemas);
        let in_path = (self.path.split('/'))
            .filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
            .map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}));
        let in_query = (self.query.iter())
            .map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema(schemas)}));
        let mut described = json!({
            "summary": self.summary,
            "parameters": in_path.chain(in_query).collect::<Value>(),
            "responses": {
                self.status.to_string(): {"description": "Success", "content": answers},
                "default": {"$ref": "#/components/responses/Error"},
            },
        });
        if let Some(when) = self.nothing {
            described["responses"]["204"] = json!({"description": when});
        }
        if let Some(body) = self.body {
            described["requestBody"] = json!({"content": content(&[body], schemas)});
        }
        if !access::is_private(self.path) {
            described["security"] = json!([]);
        }
        described
    }
}

/// A type's doc comment is its description, but its example is for Rust alone.
fn drop_example(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description")
        && let Some(start) = description.find("\n\n```")
    {
        description.truncate(start);
    }
}

pub(super) fn describe(routes: Vec<Route>) -> Value {
    let mut settings =
        SchemaSettings::draft2020_12().with_transform(RecursiveTransform(drop_example));
    settings.definitions_path = "/components/schemas".into();
    let mut schemas = settings.into_generator();
    let mut paths = json!({});
    for route in routes {
        paths[route.path][route.method] = route.describe(&mut schemas);
    }
    let refusal = schemas.subschema_for::<Refusal>();
    let license = env!("CARGO_PKG_LICENSE");
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": env!("CARGO_PKG_NAME"),
            "version": "1",
            "license": {"name": license, "identifier": license},
        },
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Error": {
                "description": "A refusal. A 429 carries Retry-After.",
                "content": {"application/json": {"schema": refusal}},
            }},
            "schemas": schemas.take_definitions(true),
        },
    })
}
