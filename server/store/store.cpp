#include "store/store.hpp"

#include "match/match_list.hpp"

namespace ttt::server {

Answer list_from(Store& store, const ListQuery& query) {
  std::vector<Report> page;
  for (RecordPtr& record : store.list_finished(query.before, query.size + 1)) {
    page.push_back({std::move(record)});
  }
  return answer_list(query, page);
}

}  // namespace ttt::server
