// A small HTTP/1.1 server: a connection has one request, unless it asks to be kept alive, and may
// become a WebSocket. A connection stays on the worker that it was first given to.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/refusal.hpp"
#include "net/asio.hpp"
#include "net/page_files.hpp"
#include "net/visitor.hpp"

namespace ttt::server {

class Worker;

struct HttpRequest {
  std::string path;  // With no query.
  std::string host;
  std::string origin;
  Visitor visitor;
  // Set if the request asks for a WebSocket. To accept the WebSocket, call this instead of
  // responding.
  std::function<void(Peer, std::optional<v1::ErrorCode> over_limit)> upgrade;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  const PageFile* file = nullptr;  // In place of the body. Only these may be cached.
};

class HttpServer {
 public:
  using Respond = std::function<void(const HttpResponse&)>;
  // Gets only GET and HEAD requests. It is called on the connection's thread, and may answer later
  // from any.
  using Handler = std::function<void(const HttpRequest&, Respond)>;

  HttpServer(Trust trust, std::size_t most_connections, Handler handler);

  void serve(Worker& worker, Socket socket, const IpAddress& source, const TlsContext& tls);

  struct Shared;

 private:
  std::shared_ptr<Shared> shared_;
};

}  // namespace ttt::server
