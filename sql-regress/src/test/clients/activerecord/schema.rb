ActiveRecord::Schema.define(version: 1) do
  enable_extension "plpgsql"

  create_table "countries", force: :cascade do |t|
    t.string "code", limit: 2, null: false
    t.index ["code"], name: "index_countries_on_code", unique: true
  end

  create_table "customers", comment: "Those who buy", force: :cascade do |t|
    t.bigint "country_id", null: false
    t.string "name", null: false
    t.decimal "credit", precision: 10, scale: 2, default: "0.0"
    t.text "tags", default: [], array: true
    t.jsonb "settings", default: {}
    t.interval "grace"
    t.uuid "token", default: -> { "gen_random_uuid()" }
    t.integer "lock_version", default: 0, null: false
    t.datetime "created_at", precision: 6, null: false
    t.index "lower((name)::text)", name: "index_customers_on_name", where: "(credit > (0)::numeric)"
    t.index ["country_id", "created_at"], name: "index_customers_on_country", order: { created_at: :desc }
  end

  create_table "profiles", primary_key: "customer_id", id: :bigint, default: nil, force: :cascade do |t|
    t.text "motto"
    t.check_constraint "length(motto) < 80", name: "short_motto"
  end

  add_foreign_key "customers", "countries"
  add_foreign_key "profiles", "customers", on_delete: :cascade
end
